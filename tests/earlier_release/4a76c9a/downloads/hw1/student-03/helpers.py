import numpy as np


def gram(k, X, Z):
    K = np.zeros((len(X), len(Z)))
    for i in range(len(X)):
        for j in range(len(Z)):
            K[i, j] = k(X[i], Z[j])
    return K
