"""The containers that tools are shown in: task panels, docks, the job panel and exports."""
