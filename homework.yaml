title: Planning in Markov decision processes
module: planning

# A question takes points for each test, or one number that is shared among its tests.
questions:
  policy_evaluation:
    rover_values: 2
    action_indices: 3
    probabilities: 3
    negative_values: 1
    edge_cases: 1
    high_discount: 2
    no_side_effects: 1
    hidden_action_indices: 4
    hidden_probabilities: 4
    hidden_edge_cases: 2
    hidden_high_discount: 1
    hidden_side_effects: 1
  stopping_threshold:
    formula: 2
    zero_discount: 1
    bad_epsilon: 1
    bad_gamma: 1
    hidden_formula: 3
    hidden_bad_arguments: 2
  value_iteration:
    rover_second_sweep: 2
    grid_optimal_values: 2
    chain_1146_sweeps: 1
    synchronous_sweeps: 2
    optimal_values: 2
    greedy_policy: 2
    residuals: 2
    stopping_rule: 2
    negative_values: 1
    edge_cases: 1
    long_run: 1
    no_side_effects: 1
    hidden_sweeps: 3
    hidden_optimal_values: 4
    hidden_greedy_policy: 3
    hidden_stopping_rule: 3
    hidden_edge_cases: 2
    hidden_side_effects: 1
  policy_iteration:
    rover_two_policies: 2
    optimal_policy: 3
    history: 3
    starting_policy: 2
    ties: 1
    negative_values: 1
    edge_cases: 1
    long_run: 1
    no_side_effects: 1
    hidden_optimal_policy: 5
    hidden_history: 5
    hidden_starting_policy: 2
    hidden_edge_cases: 2
    hidden_side_effects: 1

# Questions that staff mark by hand, with their points.
# written:
#   contraction: 10

limits:
  seconds: 2  # CPU time for one call
  memory_mb: 400

# late:
#   due: 2031-03-04 23:59
#   zone: America/New_York
#   grace_minutes: 15
#   percent_per_day: 10
#   max_percent: 50
