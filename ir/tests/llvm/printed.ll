; Clang's own output, in the spacing that the reader has a short cut for.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.node = type { ptr, i16, i8, i64 }

@seed = dso_local global i32 3, align 4

; gives 9
define dso_local i64 @total() local_unnamed_addr #0 {
  %1 = alloca [4 x i32], align 16
  %2 = alloca [3 x %struct.node], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #4
  %3 = load volatile i32, ptr @seed, align 4, !tbaa !5
  store i32 %3, ptr %1, align 16, !tbaa !5
  %4 = getelementptr inbounds nuw i8, ptr %1, i64 4
  store i32 5, ptr %4, align 4, !tbaa !5
  %5 = getelementptr inbounds nuw i8, ptr %1, i64 8
  store i32 -70000, ptr %5, align 8, !tbaa !5
  %6 = getelementptr inbounds nuw i8, ptr %1, i64 12
  store i32 11, ptr %6, align 4, !tbaa !5
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #4
  %7 = getelementptr inbounds nuw i8, ptr %2, i64 24
  store ptr %7, ptr %2, align 16, !tbaa !9
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 8
  store i16 500, ptr %8, align 8, !tbaa !15
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 10
  store i8 1, ptr %9, align 2, !tbaa !16
  %10 = getelementptr inbounds nuw i8, ptr %2, i64 11
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(5) %10, i8 0, i64 5, i1 false)
  %11 = getelementptr inbounds nuw i8, ptr %2, i64 16
  store i64 400, ptr %11, align 16, !tbaa !17
  %12 = getelementptr inbounds nuw i8, ptr %2, i64 48
  store ptr %12, ptr %7, align 8, !tbaa !9
  %13 = getelementptr inbounds nuw i8, ptr %2, i64 32
  store i16 9, ptr %13, align 16, !tbaa !15
  %14 = getelementptr inbounds nuw i8, ptr %2, i64 34
  store i8 -2, ptr %14, align 2, !tbaa !16
  %15 = getelementptr inbounds nuw i8, ptr %2, i64 35
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(5) %15, i8 0, i64 5, i1 false)
  %16 = getelementptr inbounds nuw i8, ptr %2, i64 40
  store i64 110, ptr %16, align 8, !tbaa !17
  store ptr null, ptr %12, align 16, !tbaa !9
  %17 = getelementptr inbounds nuw i8, ptr %2, i64 56
  store i16 -1, ptr %17, align 8, !tbaa !15
  %18 = getelementptr inbounds nuw i8, ptr %2, i64 58
  store i8 3, ptr %18, align 2, !tbaa !16
  %19 = getelementptr inbounds nuw i8, ptr %2, i64 59
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(5) %19, i8 0, i64 5, i1 false)
  %20 = getelementptr inbounds nuw i8, ptr %2, i64 64
  store i64 5000000000, ptr %20, align 16, !tbaa !17
  %21 = load volatile i32, ptr @seed, align 4, !tbaa !5
  %22 = load volatile i32, ptr @seed, align 4, !tbaa !5
  %23 = icmp sgt i32 %22, 2
  %24 = call fastcc i64 @walk(ptr noundef %2, ptr noundef %1, i32 noundef %21, i1 noundef zeroext %23)
  %25 = call fastcc i64 @walk(ptr noundef %7, ptr noundef %1, i32 noundef -1, i1 noundef zeroext false)
  %26 = add nsw i64 %25, %24
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #4
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #4
  ret i64 %26
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

define internal fastcc i64 @walk(ptr noundef nonnull %0, ptr noundef nonnull readonly captures(none) %1, i32 noundef %2, i1 noundef zeroext %3) unnamed_addr #3 {
  %5 = shl i32 %2, 3
  %6 = sext i32 %5 to i64
  br label %7

7:                                                ; preds = %4, %57
  %8 = phi i32 [ 7, %4 ], [ %17, %57 ]
  %9 = phi i64 [ 0, %4 ], [ %58, %57 ]
  %10 = phi ptr [ %0, %4 ], [ %46, %57 ]
  %11 = mul i32 %8, 31
  %12 = getelementptr inbounds nuw i8, ptr %10, i64 8
  %13 = load i16, ptr %12, align 8, !tbaa !15
  %14 = lshr i16 %13, 2
  %15 = zext nneg i16 %14 to i32
  %16 = xor i32 %11, %15
  %17 = or i32 %16, 1
  %18 = getelementptr inbounds nuw i8, ptr %10, i64 10
  %19 = load i8, ptr %18, align 2, !tbaa !16
  %20 = icmp slt i8 %19, 0
  br i1 %20, label %21, label %25

21:                                               ; preds = %7
  %22 = getelementptr inbounds nuw i8, ptr %10, i64 16
  %23 = load i64, ptr %22, align 8, !tbaa !17
  %24 = sub nsw i64 %23, %6
  store i64 %24, ptr %22, align 8, !tbaa !17
  br label %28

25:                                               ; preds = %7
  %26 = icmp ugt i16 %13, 300
  br i1 %26, label %27, label %28

27:                                               ; preds = %25
  store i8 5, ptr %18, align 2, !tbaa !16
  br label %28

28:                                               ; preds = %25, %27, %21
  %29 = phi i8 [ %19, %25 ], [ 5, %27 ], [ %19, %21 ]
  %30 = getelementptr inbounds nuw i8, ptr %10, i64 16
  %31 = load i64, ptr %30, align 8, !tbaa !17
  %32 = icmp sgt i64 %31, 100
  br i1 %32, label %33, label %39

33:                                               ; preds = %28
  %34 = and i32 %17, 3
  %35 = zext nneg i32 %34 to i64
  %36 = getelementptr inbounds nuw i32, ptr %1, i64 %35
  %37 = load i32, ptr %36, align 4, !tbaa !5
  %38 = sext i32 %37 to i64
  br label %41

39:                                               ; preds = %28
  %40 = sext i8 %29 to i64
  br label %41

41:                                               ; preds = %39, %33
  %42 = phi i64 [ %38, %33 ], [ %40, %39 ]
  %43 = add nsw i64 %42, %9
  %44 = icmp ne i64 %43, 4
  %45 = select i1 %3, i1 %44, i1 false
  %46 = load ptr, ptr %10, align 8, !tbaa !9
  br i1 %45, label %47, label %57

47:                                               ; preds = %41
  %48 = icmp eq ptr %46, null
  br i1 %48, label %54, label %49

49:                                               ; preds = %47
  %50 = ptrtoint ptr %46 to i64
  %51 = ptrtoint ptr %10 to i64
  %52 = sub i64 %50, %51
  %53 = sdiv exact i64 %52, 24
  br label %54

54:                                               ; preds = %47, %49
  %55 = phi i64 [ %53, %49 ], [ -9, %47 ]
  %56 = add nsw i64 %55, %43
  br label %57

57:                                               ; preds = %41, %54
  %58 = phi i64 [ %56, %54 ], [ %43, %41 ]
  %59 = icmp eq ptr %46, null
  br i1 %59, label %60, label %7, !llvm.loop !18

60:                                               ; preds = %57
  %61 = lshr i32 %11, 20
  %62 = zext nneg i32 %61 to i64
  %63 = add nsw i64 %58, %62
  ret i64 %63
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nofree norecurse nounwind memory(readwrite, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!"clang"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !11, i64 0}
!10 = !{!"node", !11, i64 0, !13, i64 8, !7, i64 10, !14, i64 16}
!11 = !{!"p1 _ZTS4node", !12, i64 0}
!12 = !{!"any pointer", !7, i64 0}
!13 = !{!"short", !7, i64 0}
!14 = !{!"long", !7, i64 0}
!15 = !{!10, !13, i64 8}
!16 = !{!10, !7, i64 10}
!17 = !{!10, !14, i64 16}
!18 = distinct !{!18, !19}
!19 = !{!"llvm.loop.mustprogress"}
