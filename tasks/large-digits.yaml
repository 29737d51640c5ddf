version: 1
name: large-digits
context: >-
  The query is the sum of two long numbers. Give every digit of the result.
paperHint: A model should add digit by digit from the right, with a carry.
example: |
  # Query: 57+68
  (0)=LLM("List the two numbers in {(input)}. Reply with an array only.")
  (1)=LLM("Compute {(0)}[0][-1] + {(0)}[1][-1]. Reply with the number only.")
  (2)=LLM("Is {(1)} above 9? Reply 1 if so, 0 if not, and nothing else.")
  (3)=LLM("Compute {(0)}[0][-2] + {(0)}[1][-2] + {(2)}. Reply with the number only.")
  (4)=LLM("Is {(3)} above 9? Reply 1 if so, 0 if not, and nothing else.")
  (5)=LLM("Drop any leading zero from {(4)}{(3)}[-1]{(1)}[-1]. Reply with the number only.")
fullExample: |
  (0)=SPLIT({(input)}, "+")
  (1)=CALC("{(0)}[0] + {(0)}[1]")
