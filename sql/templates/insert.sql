insert into {{ table }} ({{ columns | map("identifier") | join(", ") }})
values ({% for column in columns %}?{{ ", " if not loop.last }}{% endfor %})
returning *
