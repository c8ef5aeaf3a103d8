title: Planning in Markov decision processes
module: planning

# A question takes points for each test, or one number that is shared among its tests.
questions:
  policy_evaluation:
    rover_values: 1
    action_indices: 1.5
    probabilities: 1.5
    negative_values: 1.5
    edge_cases: 1.5
    precision: 1.5
    high_discount: 1.5
    no_side_effects: 1
    random_worlds: 2
    hidden_random_worlds: 2
    hidden_action_indices: 2.5
    hidden_probabilities: 3
    hidden_edge_cases: 2
    hidden_high_discount: 1.5
    hidden_side_effects: 1
  stopping_threshold:
    formula: 2
    zero_discount: 1
    bad_epsilon: 1
    bad_gamma: 1
    hidden_formula: 3
    hidden_bad_arguments: 2
  value_iteration:
    rover_second_sweep: 1
    grid_optimal_values: 0.5
    synchronous_sweeps: 1
    expectation: 1
    chain_1146_sweeps: 0.5
    optimal_values: 1
    greedy_policy: 1.5
    residuals: 1.5
    stopping_rule: 2
    negative_values: 2
    edge_cases: 2
    long_run: 2
    no_side_effects: 1
    random_worlds: 2
    hidden_random_worlds: 3
    hidden_optimal_values: 2
    hidden_greedy_policy: 2
    hidden_sweeps: 3
    hidden_stopping_rule: 2.5
    hidden_edge_cases: 2.5
    hidden_side_effects: 1
  policy_iteration:
    rover_two_policies: 0.5
    first_evaluation: 0.5
    optimal_policy: 1
    history: 2.5
    starting_policy: 2
    ties: 1.5
    negative_values: 1
    edge_cases: 1
    long_run: 1.5
    no_side_effects: 1
    random_worlds: 2.5
    hidden_random_worlds: 4
    hidden_optimal_policy: 1.5
    hidden_history: 4.5
    hidden_starting_policy: 2.5
    hidden_edge_cases: 1.5
    hidden_side_effects: 1

# Questions that staff mark by hand, with their points.
# written:
#   contraction: 10

# The most points that a known mistake costs. 0 allows it. `homework audit` lists the mistakes.
# deductions:
#   value_iteration.in_place_sweep: 0

# After a failure, students are told which line to look at. To turn that off:
# point_at_lines: false

limits:
  seconds: 2  # CPU time for one call
  memory_mb: 400

# late:
#   due: 2031-03-04 23:59
#   zone: America/New_York
#   grace_minutes: 15
#   percent_per_day: 10
#   max_percent: 50
