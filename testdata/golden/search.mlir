module @search {
  func.func public @main(%queries: tensor<8x32xf32>, %db: tensor<65536x32xf32>) -> (tensor<8x10xf32>, tensor<8x10xi32>) {
    %0 = stablehlo.dot_general %queries, %db, contracting_dims = [1] x [1] : (tensor<8x32xf32>, tensor<65536x32xf32>) -> tensor<8x65536xf32>
    %1 = stablehlo.reshape %0 : (tensor<8x65536xf32>) -> tensor<8x512x128xf32>
    %2 = stablehlo.bitcast_convert %1 : (tensor<8x512x128xf32>) -> tensor<8x512x128xi32>
    %3 = stablehlo.constant dense<2147483647> : tensor<8x512x128xi32>
    %4 = stablehlo.and %2, %3 : tensor<8x512x128xi32>
    %5 = stablehlo.negate %4 : tensor<8x512x128xi32>
    %6 = stablehlo.constant dense<0> : tensor<8x512x128xi32>
    %7 = stablehlo.compare LT, %2, %6, SIGNED : (tensor<8x512x128xi32>, tensor<8x512x128xi32>) -> tensor<8x512x128xi1>
    %8 = stablehlo.select %7, %5, %4 : tensor<8x512x128xi1>, tensor<8x512x128xi32>
    %9 = stablehlo.constant dense<2139095040> : tensor<8x512x128xi32>
    %10 = stablehlo.compare GT, %4, %9, SIGNED : (tensor<8x512x128xi32>, tensor<8x512x128xi32>) -> tensor<8x512x128xi1>
    %11 = stablehlo.select %10, %3, %8 : tensor<8x512x128xi1>, tensor<8x512x128xi32>
    %12 = stablehlo.reshape %11 : (tensor<8x512x128xi32>) -> tensor<8x512x4x32xi32>
    %13 = stablehlo.constant dense<-2147483648> : tensor<i32>
    %14 = stablehlo.reduce(%12 init: %13) applies stablehlo.maximum across dimensions = [3] : (tensor<8x512x4x32xi32>, tensor<i32>) -> tensor<8x512x4xi32>
    %15 = stablehlo.reduce(%14 init: %13) applies stablehlo.maximum across dimensions = [2] : (tensor<8x512x4xi32>, tensor<i32>) -> tensor<8x512xi32>
    %16 = stablehlo.constant dense<0> : tensor<8x512xi32>
    %17 = stablehlo.compare LT, %15, %16, SIGNED : (tensor<8x512xi32>, tensor<8x512xi32>) -> tensor<8x512xi1>
    %18 = stablehlo.constant dense<2147483647> : tensor<8x512xi32>
    %19 = stablehlo.xor %15, %18 : tensor<8x512xi32>
    %20 = stablehlo.select %17, %19, %15 : tensor<8x512xi1>, tensor<8x512xi32>
    %21 = stablehlo.bitcast_convert %20 : (tensor<8x512xi32>) -> tensor<8x512xf32>
    %22 = stablehlo.iota dim = 1 : tensor<8x512xi32>
    %38, %39 = "stablehlo.sort"(%21, %22) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%23: tensor<f32>, %24: tensor<f32>, %25: tensor<i32>, %26: tensor<i32>):
      %27 = stablehlo.bitcast_convert %23 : (tensor<f32>) -> tensor<i32>
      %28 = stablehlo.constant dense<0> : tensor<i32>
      %29 = stablehlo.compare LT, %27, %28, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %30 = stablehlo.constant dense<2147483647> : tensor<i32>
      %31 = stablehlo.xor %27, %30 : tensor<i32>
      %32 = stablehlo.select %29, %31, %27 : tensor<i1>, tensor<i32>
      %33 = stablehlo.bitcast_convert %24 : (tensor<f32>) -> tensor<i32>
      %34 = stablehlo.compare LT, %33, %28, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %35 = stablehlo.xor %33, %30 : tensor<i32>
      %36 = stablehlo.select %34, %35, %33 : tensor<i1>, tensor<i32>
      %37 = stablehlo.compare GT, %32, %36, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %37 : tensor<i1>
    }) : (tensor<8x512xf32>, tensor<8x512xi32>) -> (tensor<8x512xf32>, tensor<8x512xi32>)
    %40 = stablehlo.slice %39 [0:8, 0:10] : (tensor<8x512xi32>) -> tensor<8x10xi32>
    %41 = stablehlo.constant dense<0> : tensor<8x10xi32>
    %42 = stablehlo.constant dense<2147483647> : tensor<8x10xi32>
    %43 = stablehlo.not %40 : tensor<8x10xi32>
    %44 = stablehlo.pad %43, %13, low = [0, 0], high = [0, 1], interior = [0, 0] : (tensor<8x10xi32>, tensor<i32>) -> tensor<8x11xi32>
    %45 = stablehlo.constant dense<0> : tensor<8x11xi32>
    %46 = stablehlo.compare LT, %44, %45, SIGNED : (tensor<8x11xi32>, tensor<8x11xi32>) -> tensor<8x11xi1>
    %47 = stablehlo.constant dense<2147483647> : tensor<8x11xi32>
    %48 = stablehlo.xor %44, %47 : tensor<8x11xi32>
    %49 = stablehlo.select %46, %48, %44 : tensor<8x11xi1>, tensor<8x11xi32>
    %50 = stablehlo.bitcast_convert %49 : (tensor<8x11xi32>) -> tensor<8x11xf32>
    %51 = stablehlo.iota dim = 1 : tensor<8x11xi32>
    %67, %68 = "stablehlo.sort"(%50, %51) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%52: tensor<f32>, %53: tensor<f32>, %54: tensor<i32>, %55: tensor<i32>):
      %56 = stablehlo.bitcast_convert %52 : (tensor<f32>) -> tensor<i32>
      %57 = stablehlo.constant dense<0> : tensor<i32>
      %58 = stablehlo.compare LT, %56, %57, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %59 = stablehlo.constant dense<2147483647> : tensor<i32>
      %60 = stablehlo.xor %56, %59 : tensor<i32>
      %61 = stablehlo.select %58, %60, %56 : tensor<i1>, tensor<i32>
      %62 = stablehlo.bitcast_convert %53 : (tensor<f32>) -> tensor<i32>
      %63 = stablehlo.compare LT, %62, %57, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %64 = stablehlo.xor %62, %59 : tensor<i32>
      %65 = stablehlo.select %63, %64, %62 : tensor<i1>, tensor<i32>
      %66 = stablehlo.compare GT, %61, %65, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %66 : tensor<i1>
    }) : (tensor<8x11xf32>, tensor<8x11xi32>) -> (tensor<8x11xf32>, tensor<8x11xi32>)
    %69 = stablehlo.slice %67 [0:8, 0:10] : (tensor<8x11xf32>) -> tensor<8x10xf32>
    %70 = stablehlo.bitcast_convert %69 : (tensor<8x10xf32>) -> tensor<8x10xi32>
    %71 = stablehlo.compare LT, %70, %41, SIGNED : (tensor<8x10xi32>, tensor<8x10xi32>) -> tensor<8x10xi1>
    %72 = stablehlo.xor %70, %42 : tensor<8x10xi32>
    %73 = stablehlo.select %71, %72, %70 : tensor<8x10xi1>, tensor<8x10xi32>
    %74 = stablehlo.not %73 : tensor<8x10xi32>
    %75 = stablehlo.iota dim = 0 : tensor<8x10xi32>
    %76 = stablehlo.constant dense<128> : tensor<8x10xi32>
    %77 = stablehlo.multiply %74, %76 : tensor<8x10xi32>
    %78 = stablehlo.reshape %75 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %79 = stablehlo.reshape %77 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %80 = stablehlo.concatenate %78, %79, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %81 = "stablehlo.gather"(%0, %80) <{dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 128>}> : (tensor<8x65536xf32>, tensor<8x10x2xi32>) -> tensor<8x10x128xf32>
    %82 = stablehlo.reshape %81 : (tensor<8x10x128xf32>) -> tensor<8x1280xf32>
    %83 = stablehlo.reshape %81 : (tensor<8x10x128xf32>) -> tensor<8x80x16xf32>
    %84 = stablehlo.bitcast_convert %83 : (tensor<8x80x16xf32>) -> tensor<8x80x16xi32>
    %85 = stablehlo.constant dense<2147483647> : tensor<8x80x16xi32>
    %86 = stablehlo.and %84, %85 : tensor<8x80x16xi32>
    %87 = stablehlo.negate %86 : tensor<8x80x16xi32>
    %88 = stablehlo.constant dense<0> : tensor<8x80x16xi32>
    %89 = stablehlo.compare LT, %84, %88, SIGNED : (tensor<8x80x16xi32>, tensor<8x80x16xi32>) -> tensor<8x80x16xi1>
    %90 = stablehlo.select %89, %87, %86 : tensor<8x80x16xi1>, tensor<8x80x16xi32>
    %91 = stablehlo.constant dense<2139095040> : tensor<8x80x16xi32>
    %92 = stablehlo.compare GT, %86, %91, SIGNED : (tensor<8x80x16xi32>, tensor<8x80x16xi32>) -> tensor<8x80x16xi1>
    %93 = stablehlo.select %92, %85, %90 : tensor<8x80x16xi1>, tensor<8x80x16xi32>
    %94 = stablehlo.reduce(%93 init: %13) applies stablehlo.maximum across dimensions = [2] : (tensor<8x80x16xi32>, tensor<i32>) -> tensor<8x80xi32>
    %95 = stablehlo.constant dense<0> : tensor<8x80xi32>
    %96 = stablehlo.compare LT, %94, %95, SIGNED : (tensor<8x80xi32>, tensor<8x80xi32>) -> tensor<8x80xi1>
    %97 = stablehlo.constant dense<2147483647> : tensor<8x80xi32>
    %98 = stablehlo.xor %94, %97 : tensor<8x80xi32>
    %99 = stablehlo.select %96, %98, %94 : tensor<8x80xi1>, tensor<8x80xi32>
    %100 = stablehlo.bitcast_convert %99 : (tensor<8x80xi32>) -> tensor<8x80xf32>
    %101 = stablehlo.iota dim = 1 : tensor<8x80xi32>
    %117, %118 = "stablehlo.sort"(%100, %101) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%102: tensor<f32>, %103: tensor<f32>, %104: tensor<i32>, %105: tensor<i32>):
      %106 = stablehlo.bitcast_convert %102 : (tensor<f32>) -> tensor<i32>
      %107 = stablehlo.constant dense<0> : tensor<i32>
      %108 = stablehlo.compare LT, %106, %107, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %109 = stablehlo.constant dense<2147483647> : tensor<i32>
      %110 = stablehlo.xor %106, %109 : tensor<i32>
      %111 = stablehlo.select %108, %110, %106 : tensor<i1>, tensor<i32>
      %112 = stablehlo.bitcast_convert %103 : (tensor<f32>) -> tensor<i32>
      %113 = stablehlo.compare LT, %112, %107, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %114 = stablehlo.xor %112, %109 : tensor<i32>
      %115 = stablehlo.select %113, %114, %112 : tensor<i1>, tensor<i32>
      %116 = stablehlo.compare GT, %111, %115, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %116 : tensor<i1>
    }) : (tensor<8x80xf32>, tensor<8x80xi32>) -> (tensor<8x80xf32>, tensor<8x80xi32>)
    %119 = stablehlo.slice %118 [0:8, 0:10] : (tensor<8x80xi32>) -> tensor<8x10xi32>
    %120 = stablehlo.not %119 : tensor<8x10xi32>
    %121 = stablehlo.pad %120, %13, low = [0, 0], high = [0, 1], interior = [0, 0] : (tensor<8x10xi32>, tensor<i32>) -> tensor<8x11xi32>
    %122 = stablehlo.compare LT, %121, %45, SIGNED : (tensor<8x11xi32>, tensor<8x11xi32>) -> tensor<8x11xi1>
    %123 = stablehlo.xor %121, %47 : tensor<8x11xi32>
    %124 = stablehlo.select %122, %123, %121 : tensor<8x11xi1>, tensor<8x11xi32>
    %125 = stablehlo.bitcast_convert %124 : (tensor<8x11xi32>) -> tensor<8x11xf32>
    %141, %142 = "stablehlo.sort"(%125, %51) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%126: tensor<f32>, %127: tensor<f32>, %128: tensor<i32>, %129: tensor<i32>):
      %130 = stablehlo.bitcast_convert %126 : (tensor<f32>) -> tensor<i32>
      %131 = stablehlo.constant dense<0> : tensor<i32>
      %132 = stablehlo.compare LT, %130, %131, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %133 = stablehlo.constant dense<2147483647> : tensor<i32>
      %134 = stablehlo.xor %130, %133 : tensor<i32>
      %135 = stablehlo.select %132, %134, %130 : tensor<i1>, tensor<i32>
      %136 = stablehlo.bitcast_convert %127 : (tensor<f32>) -> tensor<i32>
      %137 = stablehlo.compare LT, %136, %131, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %138 = stablehlo.xor %136, %133 : tensor<i32>
      %139 = stablehlo.select %137, %138, %136 : tensor<i1>, tensor<i32>
      %140 = stablehlo.compare GT, %135, %139, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %140 : tensor<i1>
    }) : (tensor<8x11xf32>, tensor<8x11xi32>) -> (tensor<8x11xf32>, tensor<8x11xi32>)
    %143 = stablehlo.slice %141 [0:8, 0:10] : (tensor<8x11xf32>) -> tensor<8x10xf32>
    %144 = stablehlo.bitcast_convert %143 : (tensor<8x10xf32>) -> tensor<8x10xi32>
    %145 = stablehlo.compare LT, %144, %41, SIGNED : (tensor<8x10xi32>, tensor<8x10xi32>) -> tensor<8x10xi1>
    %146 = stablehlo.xor %144, %42 : tensor<8x10xi32>
    %147 = stablehlo.select %145, %146, %144 : tensor<8x10xi1>, tensor<8x10xi32>
    %148 = stablehlo.not %147 : tensor<8x10xi32>
    %149 = stablehlo.constant dense<16> : tensor<8x10xi32>
    %150 = stablehlo.multiply %148, %149 : tensor<8x10xi32>
    %151 = stablehlo.reshape %150 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %152 = stablehlo.concatenate %78, %151, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %153 = "stablehlo.gather"(%82, %152) <{dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 16>}> : (tensor<8x1280xf32>, tensor<8x10x2xi32>) -> tensor<8x10x16xf32>
    %154 = stablehlo.reshape %153 : (tensor<8x10x16xf32>) -> tensor<8x160xf32>
    %155 = stablehlo.bitcast_convert %154 : (tensor<8x160xf32>) -> tensor<8x160xi32>
    %156 = stablehlo.constant dense<2147483647> : tensor<8x160xi32>
    %157 = stablehlo.and %155, %156 : tensor<8x160xi32>
    %158 = stablehlo.negate %157 : tensor<8x160xi32>
    %159 = stablehlo.constant dense<0> : tensor<8x160xi32>
    %160 = stablehlo.compare LT, %155, %159, SIGNED : (tensor<8x160xi32>, tensor<8x160xi32>) -> tensor<8x160xi1>
    %161 = stablehlo.select %160, %158, %157 : tensor<8x160xi1>, tensor<8x160xi32>
    %162 = stablehlo.constant dense<2139095040> : tensor<8x160xi32>
    %163 = stablehlo.compare GT, %157, %162, SIGNED : (tensor<8x160xi32>, tensor<8x160xi32>) -> tensor<8x160xi1>
    %164 = stablehlo.select %163, %156, %161 : tensor<8x160xi1>, tensor<8x160xi32>
    %165 = stablehlo.compare LT, %164, %159, SIGNED : (tensor<8x160xi32>, tensor<8x160xi32>) -> tensor<8x160xi1>
    %166 = stablehlo.xor %164, %156 : tensor<8x160xi32>
    %167 = stablehlo.select %165, %166, %164 : tensor<8x160xi1>, tensor<8x160xi32>
    %168 = stablehlo.bitcast_convert %167 : (tensor<8x160xi32>) -> tensor<8x160xf32>
    %169 = stablehlo.iota dim = 1 : tensor<8x160xi32>
    %185, %186 = "stablehlo.sort"(%168, %169) <{dimension = 1 : i64, is_stable = true}> ({
    ^bb0(%170: tensor<f32>, %171: tensor<f32>, %172: tensor<i32>, %173: tensor<i32>):
      %174 = stablehlo.bitcast_convert %170 : (tensor<f32>) -> tensor<i32>
      %175 = stablehlo.constant dense<0> : tensor<i32>
      %176 = stablehlo.compare LT, %174, %175, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %177 = stablehlo.constant dense<2147483647> : tensor<i32>
      %178 = stablehlo.xor %174, %177 : tensor<i32>
      %179 = stablehlo.select %176, %178, %174 : tensor<i1>, tensor<i32>
      %180 = stablehlo.bitcast_convert %171 : (tensor<f32>) -> tensor<i32>
      %181 = stablehlo.compare LT, %180, %175, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %182 = stablehlo.xor %180, %177 : tensor<i32>
      %183 = stablehlo.select %181, %182, %180 : tensor<i1>, tensor<i32>
      %184 = stablehlo.compare GT, %179, %183, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %184 : tensor<i1>
    }) : (tensor<8x160xf32>, tensor<8x160xi32>) -> (tensor<8x160xf32>, tensor<8x160xi32>)
    %187 = stablehlo.slice %186 [0:8, 0:10] : (tensor<8x160xi32>) -> tensor<8x10xi32>
    %188 = stablehlo.divide %187, %149 : tensor<8x10xi32>
    %189 = stablehlo.reshape %188 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %190 = stablehlo.concatenate %78, %189, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %191 = "stablehlo.gather"(%148, %190) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<8x10xi32>, tensor<8x10x2xi32>) -> tensor<8x10xi32>
    %192 = stablehlo.multiply %191, %149 : tensor<8x10xi32>
    %193 = stablehlo.remainder %187, %149 : tensor<8x10xi32>
    %194 = stablehlo.add %192, %193 : tensor<8x10xi32>
    %195 = stablehlo.divide %194, %76 : tensor<8x10xi32>
    %196 = stablehlo.reshape %195 : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %197 = stablehlo.concatenate %78, %196, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %198 = "stablehlo.gather"(%74, %197) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<8x10xi32>, tensor<8x10x2xi32>) -> tensor<8x10xi32>
    %199 = stablehlo.multiply %198, %76 : tensor<8x10xi32>
    %200 = stablehlo.remainder %194, %76 : tensor<8x10xi32>
    %ids = stablehlo.add %199, %200 : tensor<8x10xi32>
    %201 = stablehlo.reshape %ids : (tensor<8x10xi32>) -> tensor<8x10x1xi32>
    %202 = stablehlo.concatenate %78, %201, dim = 2 : (tensor<8x10x1xi32>, tensor<8x10x1xi32>) -> tensor<8x10x2xi32>
    %values = "stablehlo.gather"(%0, %202) <{dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1>}> : (tensor<8x65536xf32>, tensor<8x10x2xi32>) -> tensor<8x10xf32>
    return %values, %ids : tensor<8x10xf32>, tensor<8x10xi32>
  }
}
