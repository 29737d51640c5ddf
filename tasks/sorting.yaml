version: 1
name: sorting
context: >-
  The query is a list of digits. Sort it in ascending order, keeping repeats.
paperHint: Use counting sort.
example: |
  # Query: [7, 2, 7]
  (0)=LLM("Write a JSON array of ten zeros and nothing else.")
  (1)=LLM("Add 1 at index {(input)}[0] (from 0) of {(0)}. Reply with the array only.")
  (2)=LLM("Add 1 at index {(input)}[1] (from 0) of {(1)}. Reply with the array only.")
  (3)=LLM("Add 1 at index {(input)}[2] (from 0) of {(2)}. Reply with the array only.")
  (4)=LLM("Write {(3)}[0] 0s, {(3)}[1] 1s, {(3)}[2] 2s, {(3)}[3] 3s, {(3)}[4] 4s. Reply with one array only.")
  (5)=LLM("Write {(3)}[5] 5s, {(3)}[6] 6s, {(3)}[7] 7s, {(3)}[8] 8s, {(3)}[9] 9s. Reply with one array only.")
  (6)=LLM("Join these lists in order. Reply with one array only. Lists: {(4)} {(5)}")
fullExample: |
  (0)=SORT({(input)})
