"""The containers that tools are shown in: task panels, the job panel and exports."""
