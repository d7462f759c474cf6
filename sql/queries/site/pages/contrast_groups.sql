-- The groups of a contrast
select side, documents, clusters, tokens from contrast_groups where contrast = :contrast order by place
