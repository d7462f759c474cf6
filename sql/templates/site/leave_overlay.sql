use {{ original | identifier }};
detach {{ overlay }}
