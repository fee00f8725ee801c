"""What leaves the grader: templates, releases, feedback pages and exports."""
