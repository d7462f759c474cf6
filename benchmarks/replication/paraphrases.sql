-- The units are rated pairs.
select concat_ws(', ', paraphrases, encoder, 'layer ' || layer, length_group) as figure,
    pairs as count, spearman as correlation
from paraphrase_correlations
where layer is null or layer = 12
order by figure;

-- The units are pairs of words.
select paraphrases || ', cosine of ' || word_group as figure,
    count(*) as count, avg(last_layer) as mean, stddev(last_layer) as std_dev
from word_cosines
group by figure
order by figure;
