version: 1
name: intersection
context: >-
  The query holds two lists of numbers. List the numbers that are in both.
paperHint: Test each number of the first list against the second, then join the results.
example: |
  # Query: [4, 9, 1] [1, 5, 4]
  (0)=LLM("Copy the first list. Reply with the array only. Lists: {(input)}")
  (1)=LLM("Copy the second list. Reply with the array only. Lists: {(input)}")
  (2)=LLM("Is {(0)}[0] in {(1)}? If so reply [{(0)}[0]], if not reply []. Write nothing else.")
  (3)=LLM("Is {(0)}[1] in {(1)}? If so reply [{(0)}[1]], if not reply []. Write nothing else.")
  (4)=LLM("Is {(0)}[2] in {(1)}? If so reply [{(0)}[2]], if not reply []. Write nothing else.")
  (5)=LLM("Join these lists in order. Reply with one array only. Lists: {(2)} {(3)} {(4)}")
fullExample: |
  (0)=SPLIT({(input)}, "]")
  (1)=TEXT("{(0)}[0]]")
  (2)=TEXT("{(0)}[1]]")
  (3)=FILTER({(1)}, "{(item)} in {(2)}")
