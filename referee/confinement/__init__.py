"""What a submission may see and change, and the two ways to hold it to that."""
