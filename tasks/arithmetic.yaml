version: 1
name: arithmetic
context: >-
  The query is an arithmetic expression. Give its value, rounded to two decimals at the end only.
paperHint: A model should combine two numbers at a time, doing * and / before + and -.
example: |
  # Query: 8+2*5-7/3
  (0)=LLM("List the numbers in {(input)} in order, without the signs. Reply with an array only.")
  (1)=LLM("Compute {(0)}[1] * {(0)}[2]. Reply with the number only.")
  (2)=LLM("Compute {(0)}[3] / {(0)}[4] to six decimals. Reply with the number only.")
  (3)=LLM("Compute {(0)}[0] + {(1)}. Reply with the number only.")
  (4)=LLM("Compute {(3)} - {(2)}. Reply with the number only.")
  (5)=LLM("Round {(4)} to two decimals. Reply with the number only.")
fullExample: |
  (0)=CALC({(input)})
  (1)=CALC("round({(0)}, 2)")
