task: "emic"
dataset_path: "json"
dataset_kwargs: {data_files: {test: "data.jsonl"}}
test_split: "test"
metadata: {version: 1}
output_type: "multiple_choice"
doc_to_text: "question"
doc_to_choice: "choices"
doc_to_target: "answer"
metric_list: [{metric: "acc"}, {metric: "acc_norm"}]
