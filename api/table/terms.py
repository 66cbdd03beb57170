"""The arguments that many families share."""

from model import Choice, Kind, Option, Scalar, Size, Use

WRITE, UPDATE = Use.WRITE, Use.UPDATE
CPU = ("cpu",)

M, N, K, COUNT = Size("m"), Size("n"), Size("k"), Size("count")
INNER = Size("k", unless_zero="alpha")
ALPHA, BETA = Scalar("alpha"), Scalar("beta")
REAL_ALPHA, REAL_BETA = Scalar("alpha", kind=Kind.REAL), Scalar("beta", kind=Kind.REAL)
TRANS, TRANSA, TRANSB = Option("trans"), Option("transa"), Option("transb")
UPLO = Option("uplo", Choice.FILL)
SIDE = Option("side", Choice.SIDE)
DIAG = Option("diag", Choice.DIAGONAL)

NO_N, NO_M_OR_N, ZERO_ALPHA = "n == 0", "m == 0 || n == 0", "is_zero(alpha)"
PACKED = "packed_length(n)"
BY_SIDE = "side == CUSHIM_SIDE_LEFT ? m : n"
