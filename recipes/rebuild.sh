#!/bin/sh
# Rebuilds the shipped weights. Run it from the repository's root, with the photos in ../shared/data:
#   pip install -e '.[train]' transformers opencv-python-headless && sh recipes/rebuild.sh
# Stopped training runs resume.
set -eu
data=../shared/data

python recipes/label_ripeness.py $data runs/data
python recipes/cut_masks.py $data runs/data
python recipes/compose.py $data runs/data

train() { scabscan train --recipe "recipes/$1.toml" --out "runs/$2"; }
train ebs-yolo-1-ears ebs-1
train ebs-yolo-2-disease ebs-2
train ebs-yolo-3-sharp ebs-3
train gseyolox-s-1-ears gse-1
train gseyolox-s-2-levels gse-2
train scabnet-1-ears scabnet-1
train scabnet-2-detector scabnet-2
train scabnet-3-grader scabnet-grader
python recipes/mine_false_finds.py $data runs/data runs/scabnet-2/model.onnx
train scabnet-4-false-finds scabnet-4
train scabnet-5-relu scabnet-5
train scabnet-6-sharp scabnet-6

python recipes/ship.py ebs-yolo gseyolox-s scabnet
