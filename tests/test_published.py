"""The validation page's problems on small grids, held to the limits of the full sizes."""

import pytest

from validation import figures, problems


def check(results):
    assert results
    assert [figure for figure in results if not figure.met] == []


@pytest.mark.parametrize(("reynolds", "cells"), [(100, 32), (1000, 80)])
def test_lid_driven_cavity(simulate, reynolds, cells):
    check(figures.lid_cavity(problems.lid_cavity(simulate, cells, reynolds), reynolds))


@pytest.mark.parametrize(("rayleigh", "cells"), [(10_000, 32), (100_000, 48)])
def test_heated_cavity(simulate, rayleigh, cells):
    check(figures.heated_cavity(problems.heated_cavity(simulate, cells, rayleigh), rayleigh))


def test_taylor_green_until_its_eddies_outgrow_the_grid(simulate):
    check(figures.vortex_energy(problems.taylor_green(simulate, 64, seconds=4)))


def test_viscous_error_falls_at_second_order(simulate):
    check(figures.convergence(problems.drifting_cells(simulate, [32, 64, 128], viscosity=0.01)))


def test_frame_rates_agree(simulate):
    check(figures.frame_rates(problems.frame_rates(simulate, 32)))


def test_resolutions_agree(simulate):
    check(figures.resolutions(problems.resolutions(simulate, [40, 56, 80])))
