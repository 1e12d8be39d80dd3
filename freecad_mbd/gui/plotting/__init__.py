"""The docked plot. Only this imports matplotlib, so commands import it when it is first used."""
