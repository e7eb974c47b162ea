//! NumPy arrays as borrowed grids, and Rust's results as Python objects.

use bestpath::{Cell, Grid, Number};
use bestpath_base::memory;
use bestpath_io::read::{About, Format, Raster};
use bytemuck::Pod;
use numpy::{PyArray1, PyArrayDescrMethods, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::raise;

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// The values, and a mask of walls.
pub type Arrays<'py> = (Array<'py>, Option<Array<'py>>);

/// Runs `$body` with `$T` as the type of an array's elements.
macro_rules! with_element {
    ($array:expr, $T:ident => $body:expr) => {
        with_element!($array, $T => $body; b'i' i8, b'i' i16, b'i' i32, b'i' i64,
            b'u' u8, b'u' u16, b'u' u32, b'u' u64, b'f' f32, b'f' f64)
    };
    ($array:expr, $T:ident => $body:expr; $($kind:literal $type:ty),*) => {{
        let dtype = $array.dtype();
        match (dtype.kind(), dtype.itemsize()) {
            $(($kind, size) if size == size_of::<$type>() => {
                type $T = $type;
                $body
            })*
            _ => return Err(unprepared()),
        }
    }};
}

pub fn grid<'a>((values, walls): &'a Arrays) -> PyResult<Grid<'a>> {
    let grid = with_element!(values, T => {
        let View { values, shape, origin, strides } = View::<T>::of(values)?;
        Grid::strided(values, shape, origin, strides).map_err(raise)?
    });
    walls.as_ref().map_or(Ok(grid), |walls| grid.with_wall_mask(flags(walls)?).map_err(raise))
}

/// A copy, row after row.
pub fn raster(arrays @ (values, walls): &Arrays) -> PyResult<Raster> {
    let shape = grid(arrays)?.shape();
    let values = with_element!(values, T => View::<T>::of(values)?.copied()?.into());
    let mask = walls.as_ref().map(|walls| memory::collect(flags(walls)?.iter().copied()).map_err(raise));
    Ok(Raster { mask: mask.transpose()?, ..Raster::new(values, shape, About::new(Format::Npy)) })
}

/// A mask's flags, row after row.
pub fn flags<'a>(mask: &'a Array) -> PyResult<&'a [bool]> {
    bytemuck::checked::try_cast_slice(elements::<u8>(mask)?).map_err(|_| unprepared())
}

/// The elements of an array that goes row after row.
pub fn elements<'a, T: Pod>(array: &'a Array) -> PyResult<&'a [T]> {
    Some(View::of(array)?.values).filter(|_| array.is_c_contiguous()).ok_or_else(unprepared)
}

/// The cells of an array (n, 2). A negative index becomes a huge one, which is off every grid.
pub fn cells<'a>(array: &'a Array) -> PyResult<impl ExactSizeIterator<Item = Cell> + 'a> {
    Ok(elements::<usize>(array)?.chunks_exact(2).map(|cell| (cell[0], cell[1])))
}

/// The memory from an array's lowest element to its highest, and where its cells are in that.
struct View<'a, T> {
    values: &'a [T],
    shape: (usize, usize),
    origin: usize,
    strides: (isize, isize),
}

impl<'a, T: Pod> View<'a, T> {
    #[allow(unsafe_code)]
    fn of(array: &'a Array) -> PyResult<Self> {
        let (&[rows, cols], &[down, right]) = (array.shape(), array.strides()) else {
            return Err(unprepared());
        };
        if rows == 0 || cols == 0 {
            return Ok(Self { values: &[], shape: (rows, cols), origin: 0, strides: (0, 0) });
        }
        // SAFETY: the pointer is to a live array object.
        let first = unsafe { (*array.as_array_ptr()).fields.data }.cast::<T>().cast_const();
        let (dtype, size) = (array.dtype(), size_of::<T>() as isize);
        // The stride of an axis of length 1 can be anything.
        let (down, right) = (if rows > 1 { down } else { 0 }, if cols > 1 { right } else { 0 });
        let is_native = dtype.itemsize() == size_of::<T>() && dtype.is_native_byteorder() != Some(false);
        if !is_native || !first.is_aligned() || down % size != 0 || right % size != 0 {
            return Err(unprepared());
        }
        let strides = (down / size, right / size);
        let spans = [(rows - 1) as isize * strides.0, (cols - 1) as isize * strides.1];
        let origin = spans.iter().map(|&span| span.min(0).unsigned_abs()).sum();
        let len = 1 + spans.iter().map(|span| span.unsigned_abs()).sum::<usize>();
        // SAFETY: an array's elements lie in one buffer, which the borrowed array keeps alive. The
        // range is aligned, and any bits are a `T`. As with NumPy's own functions that release the
        // GIL, it is for the caller not to write to the array meanwhile.
        let values = unsafe { std::slice::from_raw_parts(first.sub(origin), len) };
        Ok(Self { values, shape: (rows, cols), origin, strides })
    }

    fn copied(&self) -> PyResult<Vec<T>> {
        let (&Self { values, shape: (rows, cols), origin, strides: (down, right) }, mut all) =
            (self, Vec::new());
        memory::reserve(&mut all, rows.saturating_mul(cols)).map_err(raise)?;
        for first in (0..rows as isize).map(|row| origin.wrapping_add_signed(row * down)) {
            match right {
                1 => all.extend_from_slice(&values[first..][..cols]),
                _ => all.extend((0..cols as isize).map(|col| values[first.wrapping_add_signed(col * right)])),
            }
        }
        Ok(all)
    }
}

fn unprepared() -> PyErr {
    PyTypeError::new_err("the native module takes aligned 2-D arrays of native numbers")
}

/// Hands a vector to NumPy without copying it.
pub fn to_array<T: numpy::Element>(
    py: Python,
    values: Vec<T>,
    shape: (usize, usize),
) -> PyResult<Bound<PyAny>> {
    Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any())
}

/// An array (n, 2).
pub fn cells_to_array(py: Python, cells: impl IntoIterator<Item = Cell>) -> PyResult<Bound<PyAny>> {
    let pairs =
        memory::collect(cells.into_iter().map(|(row, col)| [row as isize, col as isize])).map_err(raise)?;
    let shape = (pairs.len(), 2);
    to_array(py, pairs.into_flattened(), shape)
}

pub fn to_number(py: Python, number: Number) -> PyResult<Bound<PyAny>> {
    match number.as_i64() {
        Some(whole) => whole.into_bound_py_any(py),
        None => number.to_f64().into_bound_py_any(py),
    }
}
