# Exported by emic (format 1). Name a model with -r, or replace `echo` below.
description: "emic"
prompts: ['[{"role":"user","content":"{{ item.parts | join }}"}]']
providers: ["echo"]
tests: "file://tests.yaml"
