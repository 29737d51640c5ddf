version: 1
name: reviews
context: >-
  The query is a list of reviews. Count the positive ones. Judge each review by itself, then count.
example: |
  # Query: ["Lovely soup.", "Cold and late.", "We will be back!"]
  (0)=LLM("Is this review positive? Reply yes or no only. Review: {(input)}[0]")
  (1)=LLM("Is this review positive? Reply yes or no only. Review: {(input)}[1]")
  (2)=LLM("Is this review positive? Reply yes or no only. Review: {(input)}[2]")
  (3)=LLM("How many times is yes in [{(0)}, {(1)}, {(2)}]? Reply with the number only.")
fullExample: |
  (0)=EACH({(input)}, "Is this review positive? Review: {(item)}", as="yes/no")
  (1)=COUNT({(0)}, "yes")
