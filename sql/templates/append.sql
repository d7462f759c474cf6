insert into {{ table }} by name
select *{% for column in constants %}, ? as {{ column | identifier }}{% endfor %}

from new_rows
