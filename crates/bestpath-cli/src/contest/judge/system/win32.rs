//! Safe functions around the calls that the judge makes to Windows.
//!
//! A *job object* is a group of processes that Windows measures and ends together. Whatever a member starts is a
//! member too.

#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, RtlNtStatusToDosError, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

// The documented `ResumeThread` needs a handle of the main thread, which the standard library does not give out.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Memory is sampled in at most this many processes at once.
const MAX_LISTED: usize = 1024;

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one id.
#[repr(C)]
struct ProcessIdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED],
}

/// Windows ends the members when this is dropped, or when the process that holds it is killed.
pub struct Job(OwnedHandle);

impl Job {
    /// Allocations fail once the members have asked for `most_bytes` in all.
    pub fn new(most_bytes: Option<usize>) -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the handle that is returned is new.
        let job = Self(unsafe { own(CreateJobObjectW(null(), null())) }?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(bytes) = most_bytes {
            limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY;
            limits.JobMemoryLimit = bytes;
        }
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the class and the size are those of `limits`.
        check(unsafe {
            SetInformationJobObject(job.0.as_raw_handle(), class, from_ref(&limits).cast(), size)
        })?;
        Ok(job)
    }

    pub fn add(&self, process: &impl AsRawHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    /// Starts to end all the members, which get the exit code 1. It does not wait for them.
    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// The ids of the members that have not ended.
    pub fn process_ids(&self) -> Vec<u32> {
        let mut list = ProcessIdList { assigned: 0, listed: 0, ids: [0; MAX_LISTED] };
        // A list that is too short is reported as an error, but it is filled all the same.
        // SAFETY: the list holds only integers.
        let _ = unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    /// The processor time of all the members, running or ended.
    pub fn processor_time(&self) -> io::Result<Duration> {
        let mut usage = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure holds only integers.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut usage) }?;
        Ok(Duration::from_nanos(100 * (usage.TotalUserTime + usage.TotalKernelTime) as u64))
    }

    /// # Safety
    ///
    /// Any bytes must be a valid `T`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) -> io::Result<()> {
        let (answer, size) = (from_mut(answer).cast(), size_of::<T>() as u32);
        // SAFETY: Windows writes at most `size` bytes.
        check(unsafe { QueryInformationJobObject(self.0.as_raw_handle(), class, answer, size, null_mut()) })
    }
}

/// A handle with which a process can be awaited and measured, even after it has ended.
pub fn open_process(id: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call takes no pointer, and the handle that is returned is new.
    unsafe { own(OpenProcess(PROCESS_SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, 0, id)) }
}

/// Lets a process run that was started with `CREATE_SUSPENDED`.
pub fn resume(process: &impl AsRawHandle) -> io::Result<()> {
    // SAFETY: the handle is open, and neither call takes a pointer.
    match unsafe { RtlNtStatusToDosError(NtResumeProcess(process.as_raw_handle())) } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code as i32)),
    }
}

/// Waits for a process to end, and says whether it outlived the wait.
pub fn is_running_after(process: &impl AsRawHandle, wait: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), wait.as_millis() as u32) == WAIT_TIMEOUT }
}

pub fn memory_counters(process: &impl AsRawHandle) -> io::Result<PROCESS_MEMORY_COUNTERS> {
    let (mut counters, size) = (PROCESS_MEMORY_COUNTERS::default(), size_of::<PROCESS_MEMORY_COUNTERS>());
    // SAFETY: the handle is open, and the size is that of `counters`.
    check(unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size as u32) })?;
    Ok(counters)
}

/// Keeps this process and its children from opening a window when they crash or miss a DLL.
pub fn hide_error_dialogs() {
    // SAFETY: the call only sets flags of this process.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// The handle must be null, for a call that failed, or else open and without another owner.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller promises that the handle is open, and has no other owner.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
