"""Model answers for hw3."""

combination = """
1. k1 is pd by hypothesis
2. k2 is pd by hypothesis
3. k1*k2^2 is pd by product from 1, 2
4. a*k1 + k1*k2^2 is pd by sum from 1, 3
"""

difference = """
1. (k1 - k2)^2 is not pd by counterexample k1 = x*y, k2 = 1, x = [1, -1], alpha = [1, -1]
"""

normalised = """
1. k is pd by hypothesis
2. 1/sqrt(k(x, x))*1/sqrt(k(y, y)) is pd by feature
3. k(x, y)/sqrt(k(x, x)*k(y, y)) is pd by product from 1, 2
"""

cubic = """
1. dot(x, y) is pd by feature
2. dot(x, y) + c is pd by sum from 1
3. (dot(x, y) + c)^3 is pd by power from 2
"""

cosine_of_sum = """
1. cos(x + y) is not pd by counterexample x = [pi/2], alpha = [1]
"""

cosine_of_gap = """
1. cos(x)*cos(y) + sin(x)*sin(y) is pd by feature
2. cos(x)*cos(y) + sin(x)*sin(y) = cos(x - y) by calculation
3. cos(x - y) is pd by rewrite from 1, 2
"""

smaller = """
1. for t > 0: indicator(t < x)*indicator(t < y) is pd by feature
2. integral(indicator(t < x)*indicator(t < y), t, 0, oo) = min(x, y) by calculation
3. min(x, y) is pd by integral from 1, 2
"""

larger = """
1. max(x, y) is not pd by counterexample x = [1, 2], alpha = [3, -2]
"""

geometric = """
1. for n >= 0: x^n*y^n is pd by feature
2. sum(x^n*y^n, n, 0, oo) = 1/(1 - x*y) by calculation
3. 1/(1 - x*y) is pd by series from 1, 2
"""

logarithm = """
1. log(1 + x*y) is not pd by counterexample x = [1, 2], alpha = [3, -2]
"""

bell = """
1. dot(x, y) is pd by feature
2. for n >= 0: (dot(x, y)/s^2)^n/n! is pd by power from 1
3. sum((dot(x, y)/s^2)^n/n!, n, 0, oo) = exp(dot(x, y)/s^2) by calculation
4. exp(dot(x, y)/s^2) is pd by series from 2, 3
5. exp(-norm(x)^2/(2*s^2))*exp(-norm(y)^2/(2*s^2)) is pd by feature
6. exp(-norm(x - y)^2/(2*s^2)) is pd by product from 4, 5
"""

reciprocal = """
1. for t > 0: exp(-t*x)*exp(-t*y) is pd by feature
2. integral(exp(-t*x)*exp(-t*y), t, 0, oo) = 1/(x + y) by calculation
3. 1/(x + y) is pd by integral from 1, 2
"""
