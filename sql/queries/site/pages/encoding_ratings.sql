-- How well cosines follow the ratings
-- Spearman's correlation for an encoder's best layer, its last, and all concatenated (no layer); and
-- for the static ensembles and scores on the same set.
with wide as (
    select
        encoder, encoder_kind, layer,
        max(pairs) as pairs,
        max(iif(length_group = 'all', spearman, null)) as overall,
        max(iif(length_group = 'short', spearman, null)) as short,
        max(iif(length_group = 'medium', spearman, null)) as medium,
        max(iif(length_group = 'long', spearman, null)) as long
    from paraphrase_correlations
    where paraphrases = :paraphrases and (encoder = :encoder or encoder_kind != 'contextual')
    group by encoder, encoder_kind, layer
)

select * from wide
where overall is not null and (
    layer is null
    or layer = (select max(layer) from wide)
    or layer = (select layer from wide where layer is not null order by overall desc)
)
order by encoder_kind, encoder, layer nulls last
