# A brute force: it tries every pair.
for _ in range(int(input())):
    n = int(input())
    a = input().split()
    print(sum(a[i] == a[j] for i in range(n) for j in range(i)))
