"""Step 1, observe: read queues, pools and DAG files, in workers that can be killed."""
