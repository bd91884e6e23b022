toolbox doctor
toolbox audit --outcome error
