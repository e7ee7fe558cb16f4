from verify import Claim, Real, result


@result("stored.square", "Squares are not negative")
def square(x: Real) -> Claim:
    return Claim(holds=x**2 >= 0)


square.derivation(lambda p: p.conclude())


@result("stored.cube", "Cubes are not negative")
def cube(x: Real) -> Claim:
    return Claim(holds=x**3 >= 0)
