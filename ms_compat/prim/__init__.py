"""Gradients as transforms of programs: trace a network, lower it to primitives, linearize it and transpose that."""

from ms_compat.prim._block import Block as Block
from ms_compat.prim._block import Op as Op
from ms_compat.prim._block import Variable as Variable
from ms_compat.prim._derivatives import disable_prim as disable_prim
from ms_compat.prim._derivatives import enable_prim as enable_prim
from ms_compat.prim._derivatives import forward_grad as forward_grad
from ms_compat.prim._derivatives import grad as grad
from ms_compat.prim._derivatives import prim_enabled as prim_enabled
from ms_compat.prim._trace import apply as apply
from ms_compat.prim._trace import trace as trace
from ms_compat.prim._transform import Transform as Transform
from ms_compat.prim._transform import VarMap as VarMap
from ms_compat.prim._transform import orig2prim as orig2prim
from ms_compat.prim._transform import output_vars_on_path as output_vars_on_path
from ms_compat.prim._transform import prim2orig as prim2orig
from ms_compat.prim._transform import topo_path as topo_path
