# YOLOv5n, in the form that MindYOLO's model factory reads. Each layer is [from, repeats, module, arguments].
network:
  model_name: yolov5
  depth_multiple: 0.33
  width_multiple: 0.25
  stride: [8, 16, 32]
  anchors:
    - [10, 13, 16, 30, 33, 23]
    - [30, 61, 62, 45, 59, 119]
    - [116, 90, 156, 198, 373, 326]
  backbone:
    - [-1, 1, ConvNormAct, [64, 6, 2, 2]]
    - [-1, 1, ConvNormAct, [128, 3, 2]]
    - [-1, 3, C3, [128]]
    - [-1, 1, ConvNormAct, [256, 3, 2]]
    - [-1, 6, C3, [256]]
    - [-1, 1, ConvNormAct, [512, 3, 2]]
    - [-1, 9, C3, [512]]
    - [-1, 1, ConvNormAct, [1024, 3, 2]]
    - [-1, 3, C3, [1024]]
    - [-1, 1, SPPF, [1024, 5]]
  head:
    - [-1, 1, ConvNormAct, [512, 1, 1]]
    - [-1, 1, Upsample, [None, 2, nearest]]
    - [[-1, 6], 1, Concat, [1]]
    - [-1, 3, C3, [512, False]]
    - [-1, 1, ConvNormAct, [256, 1, 1]]
    - [-1, 1, Upsample, [None, 2, nearest]]
    - [[-1, 4], 1, Concat, [1]]
    - [-1, 3, C3, [256, False]]
    - [-1, 1, ConvNormAct, [256, 3, 2]]
    - [[-1, 14], 1, Concat, [1]]
    - [-1, 3, C3, [512, False]]
    - [-1, 1, ConvNormAct, [512, 3, 2]]
    - [[-1, 10], 1, Concat, [1]]
    - [-1, 3, C3, [1024, False]]
    - [[17, 20, 23], 1, YOLOv5Head, [nc, anchors, stride]]
loss: {name: YOLOv5Loss, box: 0.05, obj: 1.0, cls: 0.5, anchor_t: 4.0, label_smoothing: 0.0, fl_gamma: 0.0, cls_pw: 1.0, obj_pw: 1.0}
