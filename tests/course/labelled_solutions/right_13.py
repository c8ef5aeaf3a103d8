# HW3 - dynamic programming
import numpy as np

VERBOSE = True


def policy_evaluation(r, p, g, pi):
    n = len(r)
    k = len(p)
    if pi.shape == (n,):
        pi = np.array([[1.0 if pi[i] == j else 0.0 for j in range(k)] for i in range(n)])
    a = [[(1 if i == j else 0) - g * np.dot(pi[i], p[:, i, j]) for j in range(n)] for i in range(n)]
    b = [np.dot(pi[i], r[i]) for i in range(n)]
    return np.linalg.lstsq(np.array(a), np.array(b), rcond=None)[0]


def stopping_threshold(e, g):
    # |V - V*| <= g / (1 - g) * residual
    if e <= 0 or g < 0 or g >= 1:
        raise ValueError("check e and g")
    if g == 0:
        return float("Inf")
    return e * (1 - g) / g


def value_iteration(r, p, g, tol=1e-9, max_sweeps=None):
    n = len(r)
    vs = [np.zeros(n)]
    res = []
    while 1:
        v = []
        for i in range(n):
            v.append(max(r[i] + g * p[:, i] @ vs[-1]))
        vs.append(np.array(v))
        res.append(max(abs(vs[-1] - vs[-2])))
        if VERBOSE and len(res) % 1000 == 1:
            print("sweep %d residual %.3g" % (len(res), res[-1]))
        if res[-1] <= tol:
            break
        if max_sweeps != None and len(res) >= max_sweeps:
            break
    pi = [np.argmax(r[i] + g * p[:, i] @ vs[-2]) for i in range(n)]
    return vs[-1], np.array(pi), res


def policy_iteration(r, p, g, policy=None):
    n = len(r)
    if policy is None:
        policy = np.array([0] * n)
    hist = []
    while len(hist) < 2 or list(hist[-1]) != list(hist[-2]):
        hist.append(policy + 0)
        v = policy_evaluation(r, p, g, policy)
        policy = np.array([np.argmax(r[i] + g * p[:, i] @ v) for i in range(n)])
    return v, hist[-1], hist
