# Written by release 1.0. Never record it again: every later release must open it.
recorded:
  default/latch/default/job é:
    format: 1
    key: default/latch/default/job é
    epoch: 6961054413448740904
    watermark: 1
    value: 1
    attributes: {count: '3', creator: 4f241cf781d3b73d, sites: default, type: count-down,
      expire-after-ms: '86400000', home: default}
    created: 1798200000000
    updated: 1798200000000
    expires: 1798286400000
    floor: 0
    receipts:
      3830744235179193434: [1798200000000003, 2]
    marks:
      finished/in the head: [null, -1]
  default/long/-/orders:
    format: 1
    key: default/long/-/orders
    epoch: 8601035487486956464
    watermark: 1
    value: 106
    attributes: {}
    created: 1798200000000
    updated: 1798200000000
    floor: 0
    receipts:
      3830744235179193434: [1798200000000002, 105]
    marks:
      in the head: [1798286400000, 1, 106]
  default/sequence/-/ids:
    format: 1
    key: default/sequence/-/ids
    epoch: 1894864363649022531
    watermark: 0
    value: 10
    attributes: {}
    created: 1798200000000
    updated: 1798200000000
    floor: 0
    receipts:
      3830744235179193434: [1798200000000004, 0]
    marks: {}
  default/shard/22f8496b9577fe9c-0.10/views:
    format: 1
    key: default/shard/22f8496b9577fe9c-0.10/views
    epoch: 5470444339914188670
    watermark: 0
    value: 3
    attributes: {}
    created: 1798200000000
    updated: 1798200000000
    floor: 0
    receipts:
      3830744235179193434: [1798200000000008, 0]
    marks:
      visit: [1798286400000, 3]
  default/shard/22f8496b9577fe9c-0.3/views:
    format: 1
    key: default/shard/22f8496b9577fe9c-0.3/views
    epoch: 5535492360777695976
    watermark: 0
    value: 7
    attributes: {}
    created: 1798200000000
    updated: 1798200000000
    floor: 0
    receipts:
      3830744235179193434: [1798200000000006, 0]
    marks: {}
  default/sharded/-/views:
    format: 1
    key: default/sharded/-/views
    epoch: 2519844717931789980
    watermark: 0
    value: 4
    attributes: {resets: '0', opened: '16', term: '0', ring: '16', status: AVAILABLE}
    created: 1798200000000
    updated: 1798200000000
    floor: 0
    receipts:
      3830744235179193434: [1798200000000007, 4]
    marks: {}
recorded_marks:
  6961054413448740904/763/default/latch/default/job é:
    format: 1
    key: default/latch/default/job é
    epoch: 6961054413448740904
    watermark: 0
    marks:
      finished/spilled é: [null, -1]
  8601035487486956464/361/default/long/-/orders:
    format: 1
    key: default/long/-/orders
    epoch: 8601035487486956464
    watermark: 0
    marks:
      spilled: [1798286400000, 5, 105]
