"""wire.py SECONDS NAME NAME: makes two network devices, and hands each one's frames to the other
after that delay. Not every kernel has netem. It goes into the background once they exist."""

import asyncio
import fcntl
import os
import struct
import sys

TUNSETIFF, TAP_WITHOUT_HEADER = 0x400454CA, 0x1002


def create(name):
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), TAP_WITHOUT_HEADER))
    return device


ends = [create(name) for name in sys.argv[2:]]
if os.fork() == 0:
    loop = asyncio.new_event_loop()
    loop.set_exception_handler(lambda *_: None)  # a device that is down drops its frames

    def carry(source, target):
        loop.call_later(float(sys.argv[1]), os.write, target, os.read(source, 1 << 16))

    for source, target in (ends, ends[::-1]):
        loop.add_reader(source, carry, source, target)
    loop.run_forever()
