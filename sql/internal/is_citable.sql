-- Whether a neighbour can be cited. docs/results/validation.md has the evidence, and the
-- site's own view in queries/site/schema.sql has it too.
create macro store.is_citable(support, documents) as support >= 0.75 and coalesce(documents >= 10, true)
