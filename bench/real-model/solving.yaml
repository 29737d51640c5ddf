# Two baselines, the paper's method and ours, with the embedded model on a few of the kNoT authors' sums.
# It shows that real replies pass through the machinery. So few rows tell no two methods apart, and even at
# temperature 0 a reply can differ between CPUs.
name: solving with the embedded model
datasets:
  - { name: addition 8, problem: arithmetic, test: ../../../shared/data/knot/addition/8.csv, rows: 3 }
methods: [zero-shot, cot, knot, default]
against: knot
teachers: [smollm2-1.7b]
students: [smollm2-1.7b]
