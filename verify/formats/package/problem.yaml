name: Fxx and Game
uuid: 5f0c1a7e-5945-4b89-9d3a-6c2e8f41b7d0
source: 'HDU 5945, BestCoder Round #89'
limits:
  memory: 64
