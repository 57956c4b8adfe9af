"""Train a small convolutional network on scikit-learn's digits. This is an ordinary MindSpore script."""

import argparse
import os
import shlex

import mindspore as ms
import numpy as np
from mindspore import nn, ops


class DigitNet(nn.Cell):
    def __init__(self):
        super().__init__()
        self.features = nn.SequentialCell(
            nn.Conv2d(1, 16, 3),
            nn.BatchNorm2d(16),
            nn.ReLU(),
            nn.Conv2d(16, 32, 3),
            nn.BatchNorm2d(32),
            nn.ReLU(),
            nn.MaxPool2d(2, 2),
        )
        self.flatten = nn.Flatten()
        self.head = nn.Dense(32 * 4 * 4, 10)

    def construct(self, images):
        return self.head(self.flatten(self.features(images)))


def load_data():
    """1,437 images to train on and 360 to test on, each 8 by 8."""
    from sklearn.datasets import load_digits

    digits = load_digits()
    order = np.random.RandomState(0).permutation(len(digits.images))
    images = (digits.images[order, None] / 16).astype(np.float32)
    labels = digits.target[order].astype(np.int32)
    return (images[360:], labels[360:]), (images[:360], labels[:360])


def train(net, images, labels, epochs, record, batch_size=32):
    loss_fn = nn.CrossEntropyLoss()
    optimizer = nn.Adam(net.trainable_params(), learning_rate=2e-3)
    scalar_summary = ops.ScalarSummary()

    def forward(x, y):
        loss = loss_fn(net(x), y)
        scalar_summary("loss", loss)
        return loss

    grad_fn = ms.value_and_grad(forward, None, optimizer.parameters)
    net.set_train()
    step = 0
    for epoch in range(1, epochs + 1):
        order, losses = np.random.permutation(len(images)), []
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            loss, gradients = grad_fn(ms.Tensor(images[batch]), ms.Tensor(labels[batch]))
            optimizer(gradients)
            losses.append(float(loss))
            if start == 0:
                record.add_value("image", "inputs", ms.Tensor(images[batch]))
                for parameter in net.trainable_params():
                    record.add_value("histogram", parameter.name, parameter)
            step += 1
            record.record(step)
        print(f"epoch {epoch}/{epochs}  loss {np.mean(losses):.4f}", flush=True)


def accuracy(net, images, labels):
    predicted = net.set_train(False)(ms.Tensor(images)).argmax(1)
    return (predicted.asnumpy() == labels).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--output", default="runs/digits", help="the folder for the checkpoint and the logs")
    args = parser.parse_args()

    ms.set_seed(1)
    training_set, test_set = load_data()
    net = DigitNet()
    with ms.SummaryRecord(args.output, network=net) as record:
        train(net, *training_set, args.epochs, record)

    path = os.path.join(args.output, "digits.ckpt")
    ms.save_checkpoint(net, path)
    print(f"saved {path}")

    restored = DigitNet()
    ms.load_param_into_net(restored, ms.load_checkpoint(path))
    print(f"test accuracy {accuracy(restored, *test_set):.2%}")
    print(f"tensorboard --logdir {shlex.quote(args.output)}")


if __name__ == "__main__":
    main()
