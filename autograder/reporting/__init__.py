"""What people read: feedback pages, grades.csv, the class report and the exported grades."""
