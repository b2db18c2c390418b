{# A condition on id_evidence, with the only days of lone cookies that it can concern. BigQuery bills no others. #}
({{ condition }}) and (lone_date is null or lone_date in ({{ days | literals }}))
