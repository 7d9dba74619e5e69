"""A PyTorch training step of the thermal patch network or the sound network. The result is the number of weights."""

import stage
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, normalize, relu

Extent = tuple[int, int]


def layer(depth: int, channels: int, kernel: Extent, stride: int | Extent) -> nn.Module:
    padding = tuple(side // 2 for side in kernel)
    return nn.Sequential(nn.Conv2d(depth, channels, kernel, stride, padding, bias=False), nn.BatchNorm2d(channels))


def stack(depth: int, *layers: tuple[int, Extent, int | Extent]) -> nn.Module:
    parts = []
    for channels, kernel, stride in layers:
        parts += [layer(depth, channels, kernel, stride), nn.ReLU(inplace=True)]
        depth = channels
    return nn.Sequential(*parts)


class Patch(nn.Module):
    shapes = [(2, 32, 32), (1,)]

    def __init__(self) -> None:
        super().__init__()
        self.down1, self.block1 = stack(2, (16, (3, 3), 2), (32, (3, 3), 2)), layer(32, 32, (3, 3), 1)
        self.down2, self.block2 = stack(32, (64, (3, 3), 2)), layer(64, 64, (3, 3), 1)
        self.features, self.level = nn.Linear(1024, 96), nn.Linear(1, 96)
        self.extent, self.scale, self.corners = nn.Linear(96, 32), nn.Linear(1, 32), nn.Linear(32, 4)
        self.classes, self.appearance = nn.Linear(96, 5), nn.Linear(96, 16)

    def forward(self, patches: Tensor, size: Tensor) -> list[Tensor]:
        x = self.down1(patches)
        x = self.down2(relu(x + self.block1(x)))
        x = relu(self.features(dropout(relu(x + self.block2(x)).flatten(1), 0.1)) + self.level(size))
        return [self.classes(x), self.corners(relu(self.extent(x) + self.scale(size))), normalize(self.appearance(x))]


class Sound(nn.Module):
    shapes = [(3, 16, 320), (12, 1, 128)]

    def __init__(self) -> None:
        super().__init__()
        self.tones = stack(3, (16, (3, 5), 2), (32, (3, 3), (2, 1)), (48, (3, 3), 2))
        self.combs = stack(48, *[(64, (1, 5), (1, 2))] * 3)
        self.beats = stack(12, (24, (1, 7), (1, 2)), (24, (1, 5), (1, 2)), (32, (1, 5), (1, 2)))
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(672, 64), nn.ReLU(), nn.Linear(64, 3))

    def forward(self, tones: Tensor, beats: Tensor) -> list[Tensor]:
        combs = self.combs(self.tones(tones).mean(2, keepdim=True))
        return [self.head(torch.cat([combs.flatten(1), self.beats(beats).mean((2, 3))], 1))]


torch.set_num_threads(1)
# Channels last and the fused optimiser are PyTorch's fast settings on a CPU.
network = {"patch": Patch, "sound": Sound}[stage.args[0]]().to(memory_format=torch.channels_last)
inputs = [torch.randn(int(stage.args[1]), *shape) for shape in network.shapes]
inputs = [x.contiguous(memory_format=torch.channels_last) if x.dim() == 4 else x for x in inputs]
optimiser = torch.optim.AdamW(network.parameters(), 0.001, weight_decay=0.05, fused=True)


def step() -> None:
    optimiser.zero_grad()
    sum(output.square().mean() for output in network(*inputs)).backward()
    nn.utils.clip_grad_norm_(network.parameters(), 5)
    optimiser.step()


for _ in range(3):
    step()
stage.save([sum(weight.numel() for weight in network.state_dict().values() if weight.is_floating_point())])
stage.print_time(step)
