-- One row per ISO 639-3 code and another under which a release of WALS may list that language.
-- A macrolanguage, which is what most two-letter codes name, stands for its written standard.
with kin (code, other) as (
    values
        ('ara', 'arb'), ('aym', 'ayr'), ('aze', 'azb'), ('aze', 'azj'), ('est', 'ekk'),
        ('fas', 'pes'), ('grn', 'gug'), ('hbs', 'bos'), ('hbs', 'cnr'), ('hbs', 'hrv'),
        ('hbs', 'srp'), ('kau', 'knc'), ('kom', 'kpv'), ('kon', 'kng'), ('kur', 'kmr'),
        ('lav', 'lvs'), ('mlg', 'plt'), ('mon', 'khk'), ('msa', 'zlm'), ('msa', 'zsm'),
        ('nep', 'npi'), ('nor', 'nno'), ('nor', 'nob'), ('ori', 'ory'), ('orm', 'gaz'),
        ('pus', 'pbu'), ('pus', 'pst'), ('sqi', 'aln'), ('sqi', 'als'), ('swa', 'swh'),
        ('uzb', 'uzn'), ('yid', 'ydd'), ('zho', 'cmn')
),

members as (
    select code, other as member from kin
    union
    select code, code from kin
)

select a.member as iso639_3, b.member as relative
from members as a
join members as b using (code)
where a.member != b.member
