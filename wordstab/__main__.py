"""`python -m wordstab`."""

from wordstab.cli.main import main

main()
