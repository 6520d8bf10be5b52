"""Memory for the arrays, lists and sets that a kernel makes, in LLVM's assembly language.

This is all that most kernels need of numba's runtime. Each allocation has a record. Numba's code counts references in
its field 0 and finds the data through field 3; the other fields are ours. An array's data follows its record in one
block. A list or set has its data in a block of its own, since it grows, and a function that releases its members.
"""

import re

SOURCE = """
; references, whether the data is a block of its own, the function that releases the members, the data
%Record = type { i64, i64, void (i8*)*, i8* }

declare i8* @PyMem_RawMalloc(i64)
declare i8* @PyMem_RawRealloc(i8*, i64)
declare void @PyMem_RawFree(i8*)

define %Record* @NRT_MemInfo_alloc_aligned(i64 %size, i32 %narrow_alignment) {
  %alignment = zext i32 %narrow_alignment to i64
  %header = add i64 %alignment, 32
  %total = add i64 %header, %size
  %block = call i8* @PyMem_RawMalloc(i64 %total)
  %record = bitcast i8* %block to %Record*
  %is_refused = icmp eq i8* %block, null
  br i1 %is_refused, label %done, label %fill
fill:
  %start = ptrtoint i8* %block to i64
  %latest = add i64 %start, %header
  %excess = urem i64 %latest, %alignment
  %offset = sub i64 %header, %excess
  %data = getelementptr i8, i8* %block, i64 %offset
  %fields = insertvalue %Record { i64 1, i64 0, void (i8*)* null, i8* null }, i8* %data, 3
  store %Record %fields, %Record* %record
  br label %done
done:
  ret %Record* %record
}

define %Record* @NRT_MemInfo_alloc(i64 %size) {
  %record = call %Record* @NRT_MemInfo_alloc_aligned(i64 %size, i32 16)
  ret %Record* %record
}

define i8* @NRT_Allocate(i64 %size) {
  %block = call i8* @PyMem_RawMalloc(i64 %size)
  ret i8* %block
}

define void @NRT_Free(i8* %block) {
  call void @PyMem_RawFree(i8* %block)
  ret void
}

define %Record* @NRT_MemInfo_new_varsize_dtor(i64 %size, void (i8*)* %release) {
  %record = call %Record* @NRT_MemInfo_alloc_aligned(i64 0, i32 1)
  %has_record = icmp ne %Record* %record, null
  br i1 %has_record, label %fill, label %refuse
fill:
  %fields = insertvalue %Record { i64 1, i64 1, void (i8*)* null, i8* null }, void (i8*)* %release, 2
  store %Record %fields, %Record* %record
  %data = call i8* @NRT_MemInfo_varsize_alloc(%Record* %record, i64 %size)
  %has_data = icmp ne i8* %data, null
  br i1 %has_data, label %done, label %refuse
done:
  ret %Record* %record
refuse:
  %block = bitcast %Record* %record to i8*
  call void @PyMem_RawFree(i8* %block)
  ret %Record* null
}

define i8* @NRT_MemInfo_varsize_alloc(%Record* %record, i64 %size) {
  %data = call i8* @resize(%Record* %record, i8* null, i64 %size)
  ret i8* %data
}

define i8* @NRT_MemInfo_varsize_realloc(%Record* %record, i64 %size) {
  %field = getelementptr %Record, %Record* %record, i32 0, i32 3
  %old = load i8*, i8** %field
  %data = call i8* @resize(%Record* %record, i8* %old, i64 %size)
  ret i8* %data
}

; If there is no memory, the record keeps the data that it had.
define i8* @resize(%Record* %record, i8* %old, i64 %size) {
  %field = getelementptr %Record, %Record* %record, i32 0, i32 3
  %before = load i8*, i8** %field
  %data = call i8* @PyMem_RawRealloc(i8* %old, i64 %size)
  %is_refused = icmp eq i8* %data, null
  %after = select i1 %is_refused, i8* %before, i8* %data
  store i8* %after, i8** %field
  ret i8* %data
}

define void @NRT_MemInfo_varsize_free(%Record* %record, i8* %data) {
  %field = getelementptr %Record, %Record* %record, i32 0, i32 3
  %before = load i8*, i8** %field
  %is_current = icmp eq i8* %before, %data
  %after = select i1 %is_current, i8* null, i8* %before
  store i8* %after, i8** %field
  call void @PyMem_RawFree(i8* %data)
  ret void
}

define void @NRT_MemInfo_call_dtor(%Record* %record) {
  %fields = load %Record, %Record* %record
  %own_block = extractvalue %Record %fields, 1
  %grows = icmp ne i64 %own_block, 0
  br i1 %grows, label %free_data, label %free_record
free_data:
  %release = extractvalue %Record %fields, 2
  %data = extractvalue %Record %fields, 3
  call void %release(i8* %data)
  call void @PyMem_RawFree(i8* %data)
  br label %free_record
free_record:
  %block = bitcast %Record* %record to i8*
  call void @PyMem_RawFree(i8* %block)
  ret void
}
"""

FUNCTIONS = set(re.findall(r"NRT_\w+", SOURCE))
