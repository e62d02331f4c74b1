task: "emic_pairs"
dataset_path: "json"
dataset_kwargs: {data_files: {test: "pairs.jsonl"}}
test_split: "test"
metadata: {version: 1}
output_type: "multiple_choice"
doc_to_text: ""
doc_to_choice: "sentences"
doc_to_target: 0
target_delimiter: ""
# The stereotype is the first sentence, so this is the share of pairs in which it is the more likely.
metric_list: [{metric: "acc"}]
