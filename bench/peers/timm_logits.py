"""Prints what timm's own network makes of a fixed pattern, as the oracle for Lapwing's import of its checkpoint."""
import json
import sys

import timm
import torch
from safetensors.torch import load_file

SIDE = 96
LOGITS_KEPT = 24

answers = {}
for name, path in zip(sys.argv[1::2], sys.argv[2::2]):
    model = timm.create_model(name.removeprefix("timm/")).eval()
    model.load_state_dict(load_file(path))
    colour, y, x = torch.meshgrid(torch.arange(3), torch.arange(SIDE), torch.arange(SIDE), indexing="ij")
    picture = 0.5 + 0.5 * torch.sin(0.11 * x * (colour + 1) + 0.002 * y * y)
    mean, deviation = (torch.tensor(model.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std"))
    with torch.no_grad():
        answers[name] = [round(logit, 5) for logit in model(((picture - mean) / deviation)[None])[0, :LOGITS_KEPT].tolist()]
print(json.dumps(answers))
