from tests.numpy._rows import Row, each

TABLE = [
    Row(
        "along_one_axis",
        [
            *each("fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft", "a=x"),
            *each("fft.fft fft.irfft", "x, n=n, axis=axis, norm=norm"),
        ],
        ["x=ints(2, 3)", "x=floats(3, 2), n=4, axis=0, norm='ortho'"],
        ["x=[1, 2]"],
    ),
    Row(
        "along_several_axes",
        [
            *each("fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2 fft.hfft2 fft.ihfft2", "a=x"),
            *each("fft.fftn fft.ifftn fft.rfftn fft.irfftn fft.hfftn", "a=x"),
            *each("fft.fft2 fft.rfftn", "x, s=lengths, axes=axes, norm=norm"),
        ],
        ["x=ints(2, 2, 3)", "x=ints(2, 2, 3), lengths=(3, 2), axes=(0, 2), norm='forward'"],
    ),
    Row(
        "frequencies",
        [*each("fft.fftshift fft.ifftshift", "x, axes=axes"), *each("fft.fftfreq fft.rfftfreq", "n, d=0.5")],
        ["x=floats(3, 3), axes=None", "x=ints(2, 3), axes=-1", "n=5"],
    ),
]
