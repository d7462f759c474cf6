{{ "from" if kind == "macro table" else "select" }} {{ name }}(no_such_argument := 0)
