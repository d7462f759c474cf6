select folder as file from store.corpora
union
select vectors_file from store.runs
