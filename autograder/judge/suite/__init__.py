"""The tests as plain data: inputs, and what each result must look like."""
